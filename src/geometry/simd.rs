//! The choice between plain arithmetic and SIMD.

/// Which code does the arithmetic. Both choices give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The SIMD instructions that this processor has, if any.
    #[default]
    Fastest,
    /// The plain reference, one person at a time.
    Scalar,
}

/// People in one piece of parallel work. A crowd no larger runs on the calling thread.
pub(super) const CHUNK: usize = 512;
