//! What outlives the program: the recent files, and work that was never saved.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use throng_document::SceneError;
use throng_model::files::{FileError, read_text, write_atomically};
use throng_scene::origin::Origin;
use throng_scene::text::SceneText;

use super::Document;

const MAX_RECENT: usize = 10;
/// Starts a draft's first line, which names the file that the draft is of.
const HEADING: &str = "// Unsaved changes to: ";

/// A folder shared by all of a user's windows.
#[derive(Debug)]
pub struct Autosave {
    folder: PathBuf,
    /// This window's draft, once it has one.
    own: Option<Slot>,
}

/// A draft's file, and a lock that the system lets go of when the process ends, however it ends.
#[derive(Debug)]
struct Slot {
    draft: PathBuf,
    _lock: File,
}

impl Slot {
    fn claim(draft: PathBuf) -> std::io::Result<Option<Self>> {
        let lock = File::create(draft.with_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { draft, _lock: lock })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(cause)) => Err(cause),
        }
    }
}

/// The draft of a window that has gone.
#[derive(Debug)]
pub struct Unsaved {
    slot: Slot,
    text: String,
    /// The file that was being edited.
    pub path: Option<PathBuf>,
}

impl Unsaved {
    pub fn document(&self) -> Result<Document, SceneError> {
        let origin = self.path.clone().map_or(Origin::Memory, Origin::File);
        SceneText::new(origin, &self.text).map(Document::unsaved)
    }

    pub fn discard(self) {
        // One that cannot be removed is offered again, which harms nothing.
        let _ = fs::remove_file(self.slot.draft);
    }
}

impl Autosave {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, own: None }
    }

    /// In the folder that this system has for a program's state.
    pub fn of_user() -> Self {
        // Only Linux has a folder for state apart from that for data.
        let state = BaseDirs::new()
            .map(|dirs| dirs.state_dir().unwrap_or(dirs.data_local_dir()).to_owned());
        Self::new(state.unwrap_or_else(std::env::temp_dir).join("throng"))
    }

    /// The newest first, of those that still exist.
    pub fn recent(&self) -> Vec<PathBuf> {
        let list = read_text(&self.folder.join("recent.txt")).unwrap_or_default();
        list.lines().map(PathBuf::from).filter(|path| path.is_file()).collect()
    }

    pub fn remember(&self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else {
            return;
        };
        let others = self.recent().into_iter().filter(|other| *other != path);
        let paths = [path.clone()].into_iter().chain(others).take(MAX_RECENT);
        let lines: String = paths.map(|path| format!("{}\n", path.display())).collect();
        // The list is a convenience, not worth an error.
        let _ = fs::create_dir_all(&self.folder);
        let _ = write_atomically(&self.folder.join("recent.txt"), lines);
    }

    /// Keeps a copy of a document's unsaved work, or removes the copy if there is none.
    pub fn keep(&mut self, document: &Document) -> Result<(), FileError> {
        if document.is_saved() {
            self.clear();
            return Ok(());
        }
        if self.own.is_none() {
            self.own = self.free_slot().map_err(|cause| FileError::writing(&self.folder, cause))?;
        }
        let path = document.path().and_then(|path| std::path::absolute(path).ok());
        let name = path.as_deref().unwrap_or(Path::new("")).display();
        let text = format!("{HEADING}{name}\n{}", document.text_for(path.as_deref()));
        self.own.iter().try_for_each(|slot| write_atomically(&slot.draft, &text))
    }

    pub fn clear(&mut self) {
        if let Some(slot) = self.own.take() {
            let _ = fs::remove_file(slot.draft);
        }
    }

    fn free_slot(&self) -> std::io::Result<Option<Slot>> {
        fs::create_dir_all(&self.folder)?;
        let drafts = (1_u32..).map(|number| self.folder.join(format!("unsaved-{number}.ron")));
        let mut free = drafts.filter(|draft| !draft.exists());
        free.find_map(|draft| Slot::claim(draft).transpose()).transpose()
    }

    /// Work that some window left unsaved when it ended.
    pub fn left_behind(&self) -> Option<Unsaved> {
        let files = fs::read_dir(&self.folder).ok()?.flatten().map(|entry| entry.path());
        files.filter(|file| file.extension().is_some_and(|end| end == "ron")).find_map(|draft| {
            let slot = Slot::claim(draft).ok()??;
            let whole = read_text(&slot.draft).ok()?;
            let (name, text) = whole.strip_prefix(HEADING)?.split_once('\n')?;
            Some(Unsaved { slot, text: text.into(), path: (!name.is_empty()).then(|| name.into()) })
        })
    }
}
