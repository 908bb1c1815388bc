//! Reading users' files, and writing files without losing the old ones.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use tempfile::NamedTempFile;

/// The largest file that is read whole.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("cannot {verb} {}: {cause}", path.display())]
pub struct FileError {
    verb: &'static str,
    path: PathBuf,
    cause: String,
}

impl FileError {
    pub fn reading(path: &Path, cause: impl ToString) -> Self {
        Self { verb: "read", path: path.into(), cause: cause.to_string() }
    }

    pub fn writing(path: &Path, cause: impl ToString) -> Self {
        Self { verb: "write", ..Self::reading(path, cause) }
    }
}

/// The first line whose bytes are not text in their encoding.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line} is not {encoding} text; save the file as UTF-8")]
pub struct NotText {
    line: usize,
    encoding: &'static str,
}

/// Reads a whole file, refusing one past the size limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let read = || {
        let file = File::open(path)?;
        let mut size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if size <= MAX_FILE_BYTES {
            // A pipe has no size to ask for.
            size = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
        }
        if size > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(io::Error::other(format!("it is larger than {limit} MiB")));
        }
        Ok(bytes)
    };
    read().map_err(|cause| FileError::reading(path, cause))
}

/// Reads a text file through [`decode`].
pub fn read_text(path: &Path) -> Result<String, FileError> {
    decode(&read_bytes(path)?, None).map_err(|cause| FileError::reading(path, cause))
}

/// Gives text with `\n` line ends. The encoding is that of a byte-order mark, else the one that the
/// file has `declared`, else UTF-8.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Result<String, NotText> {
    let (text, encoding, is_malformed) = declared.unwrap_or(UTF_8).decode(bytes);
    // Some tools add a second mark, and DOS tools end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER)) {
        Some(at) => {
            Err(NotText { line: text[..at].split('\n').count(), encoding: encoding.name() })
        }
        None => Ok(text),
    }
}

/// Replaces a file in one move, so that a crash or a full disk leaves the old one whole.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    let failed = |cause| FileError::writing(path, cause);
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fs::write(path, contents).map_err(failed);
    }
    let mut staged = StagedFile::new(path)?;
    staged.file.as_file_mut().write_all(contents.as_ref()).map_err(failed)?;
    staged.commit()
}

/// Writes a file that someone may have edited by hand. If that changes it, the old contents are kept
/// beside it under a name that is not yet taken, which is returned.
pub fn write_keeping_old(path: &Path, contents: &str) -> Result<Option<PathBuf>, FileError> {
    let old = path.is_file().then(|| read_bytes(path)).transpose()?;
    let mut backup = None;
    if let Some(old) = old.filter(|old| !old.is_empty() && old != contents.as_bytes()) {
        let mut names = (1_u32..).map(|number| path.with_added_extension(format!("{number}.bak")));
        backup = names.find(|name| !name.exists());
        backup.iter().try_for_each(|backup| write_atomically(backup, &old))?;
    }
    write_atomically(path, contents)?;
    Ok(backup)
}

/// A file written beside its destination, which it replaces on [`commit`](Self::commit).
/// Dropping it leaves the destination as it was.
pub struct StagedFile {
    file: NamedTempFile,
    destination: PathBuf,
}

impl StagedFile {
    pub fn new(path: &Path) -> Result<Self, FileError> {
        // Write through a link rather than over it.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let old = fs::metadata(&destination).ok();
        let folder = folder_of(&destination);
        let refusal = match &old {
            Some(old) if !old.is_file() => Some("it is not a plain file"),
            Some(old) if old.permissions().readonly() => Some("it is read-only"),
            None if !folder.is_dir() => Some("its folder does not exist"),
            _ => None,
        };
        if let Some(cause) = refusal {
            return Err(FileError::writing(path, cause));
        }
        let create = || {
            // Made by hand, as tempfile's own files are private to their owner.
            let file = tempfile::Builder::new()
                .prefix(".throng-")
                .make_in(folder, |path| File::create_new(path))?;
            if let Some(old) = old {
                file.as_file().set_permissions(old.permissions())?;
            }
            io::Result::Ok(file)
        };
        let file = create().map_err(|cause| FileError::writing(path, cause))?;
        Ok(Self { file, destination })
    }

    /// Where the contents lie until they are committed, for writers that want a path.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn commit(self) -> Result<(), FileError> {
        let failed = |cause| FileError::writing(&self.destination, cause);
        self.file.as_file().sync_all().map_err(failed)?;
        match self.file.persist(&self.destination) {
            Ok(_) => Ok(()),
            Err(refused) => Err(failed(refused.error)),
        }
    }
}

/// A file on the same disk as `path`, which must be writable. It has no name, so the system removes
/// it however the program ends.
pub fn nameless_beside(path: &Path) -> Result<File, FileError> {
    let file = tempfile::tempfile_in(folder_of(&StagedFile::new(path)?.destination));
    file.map_err(|cause| FileError::writing(path, cause))
}

/// For contents that take long to make. Until [`commit`](Self::commit) they lie in a nameless file.
pub struct Spool {
    file: File,
    destination: PathBuf,
}

impl Spool {
    pub fn new(path: &Path) -> Result<Self, FileError> {
        Ok(Self { file: nameless_beside(path)?, destination: path.into() })
    }

    pub fn commit(mut self) -> Result<(), FileError> {
        let mut staged = StagedFile::new(&self.destination)?;
        let copied =
            self.file.rewind().and_then(|()| io::copy(&mut self.file, staged.file.as_file_mut()));
        copied.map_err(|cause| FileError::writing(&self.destination, cause))?;
        staged.commit()
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The file that a text in `folder` names, whichever system that text was written on.
pub fn named_in(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.replace('\\', "/"))
}

/// The folder that holds a file: `.` for a bare file name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a file's name ends in `.extension`, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_names_the_encoding() {
        let saved = "Tür\r\nEnde\r";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            saved.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", saved.as_bytes()].concat(),
            [b"\xff\xfe", little.as_slice()].concat(),
            [b"\xfe\xff", big.as_slice()].concat(),
        ] {
            assert_eq!(decode(&bytes, None).as_deref(), Ok("Tür\nEnde\n"), "{bytes:?}");
        }
    }

    #[test]
    fn overwritten_contents_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let write = |text| write_keeping_old(&folder.path().join("a.ron"), text).unwrap();
        let kept = ["one", "one", "two", "three"].map(write);
        let texts: Vec<_> = kept.iter().flatten().map(|path| read_text(path).unwrap()).collect();
        assert_eq!(texts, ["one", "two"]);
    }

    #[test]
    fn bytes_that_are_not_utf8_are_refused_with_their_line() {
        let error = |bytes| decode(bytes, None).unwrap_err().to_string();
        assert_eq!(
            error(b"T\xc3\xbcr\r\n\rm\xb2"),
            "line 3 is not UTF-8 text; save the file as UTF-8"
        );
        assert!(error(b"a\0b\0").starts_with("line 1 "));
        assert!(error(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").starts_with("line 1 "));
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let file = NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
        let error = read_text(file.path()).unwrap_err();
        assert!(error.to_string().contains("larger than 256 MiB"));
    }

    #[test]
    fn an_abandoned_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.ron");
        write_atomically(&path, "old").unwrap();
        fs::write(StagedFile::new(&path).unwrap().path(), "half").unwrap();
        Spool::new(&path).unwrap().write_all(b"half").unwrap();
        assert_eq!(read_text(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        write_atomically(&path, "new").unwrap();
        assert_eq!(read_text(&path).unwrap(), "new");
    }
}
