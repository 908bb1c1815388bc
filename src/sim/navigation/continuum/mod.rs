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
