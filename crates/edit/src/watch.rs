//! Noticing that a scene's files have been saved.

use std::path::PathBuf;
use std::time::SystemTime;

type Stamps = Vec<Option<(SystemTime, u64)>>;

/// Polled, since editors that save by renaming defeat the systems' own notices.
#[derive(Debug, Default)]
pub struct Watch {
    files: Vec<PathBuf>,
    /// As last reported.
    known: Stamps,
    /// As last seen.
    seen: Stamps,
}

impl Watch {
    pub fn new(files: Vec<PathBuf>) -> Self {
        let known = stamps(&files);
        Self { files, seen: known.clone(), known }
    }

    /// Whether a change has been seen and is yet to be reported.
    pub fn is_stirring(&self) -> bool {
        self.seen != self.known
    }

    /// True once for each change, when it has stood for a whole poll: a file may be half written.
    pub fn changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, stamps(&self.files));
        let changed = before == self.seen && self.seen != self.known;
        if changed {
            self.known = before;
        }
        changed
    }
}

fn stamps(files: &[PathBuf]) -> Stamps {
    let stamp = |file: &PathBuf| {
        let about = file.metadata().ok()?;
        Some((about.modified().ok()?, about.len()))
    };
    files.iter().map(stamp).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_reported_once_when_it_has_settled() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut watch = Watch::new(vec![file.path().into()]);
        assert!(!watch.changed());
        std::fs::write(file.path(), "half").unwrap();
        assert!(!watch.changed() && watch.is_stirring());
        std::fs::write(file.path(), "half and half").unwrap();
        assert_eq!([(); 3].map(|()| watch.changed()), [false, true, false]);
    }
}
