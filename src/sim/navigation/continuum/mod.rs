//! Continuum Crowds (Treuille, Cooper and Popović, 2006): one potential field for each shared goal.

mod cost;
mod follow;
mod goal;
mod grid;
mod march;
mod narrows;
mod splat;
#[cfg(test)]
mod tests;

pub struct Continuum { pub free_speed: f32, pub haste: f32, pub fussiness: f32, pub sparse: f32, pub dense: f32, pub slowest: f32 }

impl Default for Continuum {
    fn default() -> Self {
        Self { free_speed: 1.34, haste: 0.7, fussiness: 1.0, sparse: 0.3, dense: 0.8, slowest: 0.15 }
    }
}
