//! As much of the Protocol Buffers wire format as PBF files use.

/// A message's fields in order: each a number, and a whole number or bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Message<'a>(pub &'a [u8]);

#[derive(Clone, Copy)]
enum Value<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

pub(super) fn damaged() -> String {
    "it is damaged or cut short".into()
}

impl<'a> Message<'a> {
    /// Splits off the next `size` bytes.
    pub(super) fn take(&mut self, size: u64) -> Result<&'a [u8], String> {
        let size = usize::try_from(size).map_err(|_| damaged())?;
        self.0.split_off(..size).ok_or_else(damaged)
    }

    fn varint(&mut self) -> Result<u64, String> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.0.split_off_first().ok_or_else(damaged)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Ok(number);
            }
        }
        Err(damaged())
    }

    fn each(
        mut self,
        field: u64,
        mut visit: impl FnMut(Value<'a>) -> Result<(), String>,
    ) -> Result<(), String> {
        while !self.0.is_empty() {
            let key = self.varint()?;
            let value = match key & 7 {
                0 => Value::Number(self.varint()?),
                1 => Value::Bytes(self.take(8)?),
                2 => self.varint().and_then(|size| self.take(size)).map(Value::Bytes)?,
                5 => Value::Bytes(self.take(4)?),
                _ => return Err(damaged()),
            };
            if key >> 3 == field {
                visit(value)?;
            }
        }
        Ok(())
    }

    /// Every message or string in a field.
    pub(super) fn parts(self, field: u64) -> Result<Vec<Self>, String> {
        let mut parts = Vec::new();
        self.each(field, |value| {
            let Value::Bytes(bytes) = value else {
                return Err(damaged());
            };
            parts.push(Self(bytes));
            Ok(())
        })?;
        Ok(parts)
    }

    pub(super) fn part(self, field: u64) -> Result<Option<Self>, String> {
        Ok(self.parts(field)?.pop())
    }

    /// Every number in a field, packed or not.
    pub(super) fn numbers(self, field: u64) -> Result<Vec<u64>, String> {
        let mut numbers = Vec::new();
        self.each(field, |value| {
            match value {
                Value::Number(number) => numbers.push(number),
                Value::Bytes(bytes) => {
                    let mut packed = Self(bytes);
                    while !packed.0.is_empty() {
                        numbers.push(packed.varint()?);
                    }
                }
            }
            Ok(())
        })?;
        Ok(numbers)
    }

    pub(super) fn number(self, field: u64) -> Result<Option<u64>, String> {
        Ok(self.numbers(field)?.pop())
    }

    /// Signed numbers, each stored as its difference from the one before.
    pub(super) fn running_sums(self, field: u64) -> Result<Vec<i64>, String> {
        let mut sum = 0i64;
        let add = |zigzag: u64| {
            sum = sum.wrapping_add((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
            sum
        };
        Ok(self.numbers(field)?.into_iter().map(add).collect())
    }
}
