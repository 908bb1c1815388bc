//! Fortran's unformatted records: a length, the payload, and the length again.

pub(super) struct Records<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Records<'a> {
    /// Starts on a file whose first record is `first` bytes long.
    pub fn new(bytes: &'a [u8], first: usize) -> Result<Self, String> {
        let first = first as u32;
        if bytes.starts_with(&first.to_be_bytes()) {
            return Err("it is big-endian, and only little-endian slices are supported".into());
        }
        if bytes.starts_with(&u64::from(first).to_le_bytes()) {
            return Err("it has 8-byte record lengths, and only 4-byte ones are supported".into());
        }
        if bytes.len() >= 4 && !bytes.starts_with(&first.to_le_bytes()) {
            return Err("it is not an FDS slice file".into());
        }
        Ok(Self { bytes, position: 0 })
    }

    pub fn is_finished(&self) -> bool {
        self.position == self.bytes.len()
    }

    /// Whether the file ends within the next records, which have these lengths.
    pub fn ends_within(&self, lengths: [usize; 2]) -> bool {
        let needed = lengths.into_iter().fold(16, usize::saturating_add);
        self.bytes.len() - self.position < needed
    }

    /// The next record, which must be `length` bytes long; `what` names it in an error.
    pub fn next(&mut self, length: usize, what: impl Fn() -> String) -> Result<&'a [u8], String> {
        let rest = &self.bytes[self.position..];
        let marker = |at: usize| {
            let marker = rest.get(at..)?.first_chunk()?;
            Some(u32::from_le_bytes(*marker) as usize)
        };
        for at in [0, length.saturating_add(4)] {
            match marker(at) {
                Some(found) if found == length => {}
                Some(found) => {
                    let (byte, what) = (self.position + at, what());
                    return Err(format!(
                        "byte {byte}: {what} should take {length} bytes, not {found}"
                    ));
                }
                None => {
                    return Err(format!(
                        "it is cut off at byte {}, in {}",
                        self.bytes.len(),
                        what()
                    ));
                }
            }
        }
        self.position += length + 8;
        Ok(&rest[4..length + 4])
    }

    /// The next record, as `count` groups of four bytes.
    pub fn words(
        &mut self,
        count: usize,
        what: impl Fn() -> String,
    ) -> Result<&'a [[u8; 4]], String> {
        Ok(self.next(count.saturating_mul(4), what)?.as_chunks().0)
    }
}
