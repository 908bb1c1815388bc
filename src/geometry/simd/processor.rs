//! All that differs between instruction sets.

use pulp::Simd;

#[cfg(target_arch = "x86_64")]
pub(super) type Set = pulp::x86::V3;
#[cfg(target_arch = "aarch64")]
pub(super) type Set = pulp::aarch64::Neon;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) type Set = pulp::Scalar128b;

/// How many people SIMD code works on at once.
pub const LANES: usize = Set::F32_LANES;

/// Proof that this processor has the SIMD instructions. It takes no space.
#[derive(Clone, Copy)]
pub struct Processor(pub(super) Set);

impl Processor {
    pub(super) fn detect() -> Option<Self> {
        cfg_select! {
            any(target_arch = "x86_64", target_arch = "aarch64") => { Set::try_new().map(Self) }
            _ => { None }
        }
    }

    /// Runs an `#[inline(always)]` closure with the instructions switched on.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        Simd::vectorize(self.0, work)
    }

    /// Bit `n` is lane `n`.
    #[inline(always)]
    pub(super) fn bits(self, mask: <Set as Simd>::m32s) -> u32 {
        cfg_select! {
            target_arch = "x86_64" => {
                self.0.avx._mm256_movemask_ps(bytemuck::cast(mask)) as u32
            }
            _ => {
                let lanes: [u32; LANES] = bytemuck::cast(mask);
                (0..LANES).map(|lane| lanes[lane] & 1 << lane).sum()
            }
        }
    }
}

/// The record of four numbers that `deinterleave_shfl_f32s` moves to a lane.
#[inline(always)]
pub(super) fn record_of_lane(lane: usize) -> usize {
    if cfg!(target_arch = "x86_64") { lane % 4 * 2 + lane / 4 } else { lane }
}
