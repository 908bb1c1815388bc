//! Writes pictures as PNG, and pipes them to ffmpeg for a video or GIF.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use bevy::image::Image;
use miette::{IntoDiagnostic, Result, miette};
use throng_model::files::{StagedFile, has_extension, nameless_beside, write_atomically};

/// Pixels in rows from the top: red, green, blue, and a byte that means nothing.
pub struct Photo {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
}

impl Photo {
    pub fn of(image: Image) -> Result<Self> {
        let image = image.try_into_dynamic().into_diagnostic()?.into_rgba8();
        Ok(Self { size: image.dimensions().into(), pixels: image.into_raw() })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, self.png()?).into_diagnostic()
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let colours: Vec<u8> =
            self.pixels.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&colours))
            .into_diagnostic()?;
        Ok(bytes)
    }
}

/// A video that is being written. Until it is finished it lies in a file without a name, which the
/// system removes however the program ends.
pub struct Film {
    encoder: Ffmpeg,
    stream: File,
    kind: &'static str,
    path: PathBuf,
}

impl Film {
    pub const KINDS: [&str; 3] = ["mp4", "webm", "gif"];

    pub fn start(path: &Path, [width, height]: [u32; 2], frames_a_second: u32) -> Result<Self> {
        let kind = Self::KINDS.into_iter().find(|kind| has_extension(path, kind));
        let kind = kind
            .ok_or_else(|| miette!("`{}` must end in .png, .mp4, .webm or .gif", path.display()))?;
        let filter = match kind {
            "gif" => "split[a][b];[a]palettegen[colours];[b][colours]paletteuse=dither=none",
            // Players want this pixel format, and it wants even sides.
            _ => "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p",
        };
        let stream = nameless_beside(path).into_diagnostic()?;
        let input =
            format!("-f rawvideo -pix_fmt rgb0 -s {width}x{height} -r {frames_a_second} -i -");
        let encoder = Ffmpeg::start(
            Command::new("ffmpeg")
                .args(input.split(' '))
                // ffmpeg cannot seek in its standard output, as a plain MP4 would need.
                .args(["-vf", filter, "-movflags", "frag_keyframe+delay_moov", "-f", kind, "-"])
                .stdin(Stdio::piped())
                .stdout(stream.try_clone().into_diagnostic()?),
        )?;
        Ok(Self { encoder, stream, kind, path: path.into() })
    }

    pub fn add(&mut self, photo: &Photo) -> Result<()> {
        match self.encoder.child.stdin.as_mut().map(|input| input.write_all(&photo.pixels)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.encoder.failure()),
        }
    }

    /// Copies the stream into an ordinary video, which has an index and a length.
    pub fn finish(mut self) -> Result<()> {
        self.encoder.finish()?;
        self.stream.rewind().into_diagnostic()?;
        let file = StagedFile::new(&self.path).into_diagnostic()?;
        Ffmpeg::start(
            Command::new("ffmpeg")
                .args(["-f", self.kind, "-i", "-", "-c", "copy", "-y", "-f", self.kind])
                // ffmpeg would take a relative name with a colon for a protocol.
                .arg(std::path::absolute(file.path()).into_diagnostic()?)
                .stdin(self.stream)
                .stdout(Stdio::null()),
        )?
        .finish()?;
        file.commit().into_diagnostic()
    }
}

/// A running ffmpeg, which is stopped if this is dropped.
struct Ffmpeg {
    child: Child,
    diagnostics: File,
}

impl Ffmpeg {
    fn start(command: &mut Command) -> Result<Self> {
        let diagnostics = tempfile::tempfile().into_diagnostic()?;
        let child = command
            .args(["-v", "error"])
            .stderr(diagnostics.try_clone().into_diagnostic()?)
            .spawn()
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => {
                    miette!("a video needs ffmpeg: install it, or save a .png instead")
                }
                _ => miette!("cannot start ffmpeg: {error}"),
            })?;
        Ok(Self { child, diagnostics })
    }

    fn finish(mut self) -> Result<()> {
        if self.child.wait().into_diagnostic()?.success() { Ok(()) } else { Err(self.failure()) }
    }

    fn failure(&mut self) -> miette::Report {
        let mut said = String::new();
        let _ = self.child.wait();
        let _ = self.diagnostics.rewind().and_then(|()| self.diagnostics.read_to_string(&mut said));
        miette!("ffmpeg failed: {}", said.trim())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It has ended already, unless the film was given up.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs ffmpeg"]
    fn a_film_has_no_file_that_a_killed_program_could_leave_behind() {
        for kind in Film::KINDS {
            let folder = tempfile::tempdir().unwrap();
            let files = || std::fs::read_dir(folder.path()).unwrap().count();
            let path = folder.path().join("film").with_extension(kind);
            let mut film = Film::start(&path, [32, 32], 20).unwrap();
            for shade in 0..7 {
                film.add(&Photo { size: [32, 32], pixels: vec![30 * shade; 32 * 32 * 4] }).unwrap();
            }
            assert_eq!(files(), 0, "{kind}");
            film.finish().unwrap();
            let length = "-v error -show_entries format=duration -of csv=p=0".split(' ');
            let probe = Command::new("ffprobe").args(length).arg(&path).output().unwrap();
            let seconds = String::from_utf8_lossy(&probe.stdout).trim().parse();
            assert_eq!((files(), seconds), (1, Ok(0.35)), "{kind}");
        }
    }
}
