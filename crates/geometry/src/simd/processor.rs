//! All that differs between instruction sets.

use bytemuck::cast;
use pulp::Simd;

use super::per_lane;

cfg_select! {
    target_arch = "x86_64" => {
        /// The instructions that are used if this processor has them.
        pub type Wide = pulp::x86::V3;
        /// As many lanes, in plain arithmetic.
        pub type Plain = pulp::Scalar256b;
    }
    target_arch = "aarch64" => {
        pub type Wide = pulp::aarch64::Neon;
        pub type Plain = pulp::Scalar128b;
    }
    _ => {
        pub type Wide = pulp::Scalar128b;
        pub type Plain = Wide;
    }
}

/// How many people SIMD code works on at once.
pub const LANES: usize = Wide::F32_LANES;

/// What `pulp` lacks. An instruction set may do each of these in a quicker way, with the same result.
pub trait Set: Simd {
    /// Bit `n` is lane `n`.
    #[inline(always)]
    fn bits(self, mask: Self::m32s) -> u32 {
        let lanes: [u32; LANES] = cast(mask);
        (0..LANES).map(|lane| lanes[lane] & 1 << lane).sum()
    }

    /// `a` if it is greater, and otherwise `b`.
    #[inline(always)]
    fn greater(self, a: Self::f32s, b: Self::f32s) -> Self::f32s {
        self.select_f32s(self.greater_than_f32s(a, b), a, b)
    }

    /// `a` if it is less, and otherwise `b`.
    #[inline(always)]
    fn lesser(self, a: Self::f32s, b: Self::f32s) -> Self::f32s {
        self.select_f32s(self.less_than_f32s(a, b), a, b)
    }

    /// The first numbers of all records, then the second, and so on.
    #[inline(always)]
    fn transposed(self, records: [[f32; 4]; LANES]) -> [Self::f32s; 4] {
        [0, 1, 2, 3].map(|number| cast(per_lane(|lane| records[lane][number])))
    }
}

impl Set for Plain {}

#[cfg(target_arch = "x86_64")]
impl Set for Wide {
    #[inline(always)]
    fn bits(self, mask: Self::m32s) -> u32 {
        self.avx._mm256_movemask_ps(cast(mask)) as u32
    }

    #[inline(always)]
    fn greater(self, a: Self::f32s, b: Self::f32s) -> Self::f32s {
        cast(self.avx._mm256_max_ps(cast(a), cast(b)))
    }

    #[inline(always)]
    fn lesser(self, a: Self::f32s, b: Self::f32s) -> Self::f32s {
        cast(self.avx._mm256_min_ps(cast(a), cast(b)))
    }

    #[inline(always)]
    fn transposed(self, [a, b, c, d, e, f, g, h]: [[f32; 4]; LANES]) -> [Self::f32s; 4] {
        // The shuffle works within each half of a register.
        let pairs = [
            self.avx._mm256_setr_m128(cast(a), cast(e)),
            self.avx._mm256_setr_m128(cast(b), cast(f)),
            self.avx._mm256_setr_m128(cast(c), cast(g)),
            self.avx._mm256_setr_m128(cast(d), cast(h)),
        ];
        self.deinterleave_shfl_f32s(cast(pairs))
    }
}

#[cfg(target_arch = "aarch64")]
impl Set for Wide {
    #[inline(always)]
    fn transposed(self, records: [[f32; 4]; LANES]) -> [Self::f32s; 4] {
        self.deinterleave_shfl_f32s(cast(records))
    }
}

/// Proof that this processor has a set of instructions. It takes no space.
#[derive(Clone, Copy)]
pub struct Processor<S = Wide>(pub(super) S);

impl Processor {
    pub(super) fn detect() -> Option<Self> {
        cfg_select! {
            any(target_arch = "x86_64", target_arch = "aarch64") => { Wide::try_new().map(Self) }
            _ => { None }
        }
    }
}

impl Processor<Plain> {
    pub const PLAIN: Self = Self(Plain {});
}

impl<S: Set> Processor<S> {
    /// Runs an `#[inline(always)]` closure with the instructions switched on.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        Simd::vectorize(self.0, work)
    }
}
