//! Writes pictures as PNG, and pipes them to ffmpeg for a video or GIF.

use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use bevy::image::Image;
use miette::{IntoDiagnostic, Result, miette};

use crate::model::files::{FileError, StagedFile, has_extension, write_atomically};

/// Pixels in rows from the top, three bytes each.
pub struct Photo {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
}

impl Photo {
    pub fn of(image: Image) -> Result<Self> {
        let image = image.try_into_dynamic().into_diagnostic()?.into_rgb8();
        Ok(Self { size: image.dimensions().into(), pixels: image.into_raw() })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&self.pixels))
            .into_diagnostic()?;
        write_atomically(path, bytes).into_diagnostic()
    }
}

/// A video that is being written. The file appears once it is finished.
pub struct Film {
    ffmpeg: Child,
    complaints: std::fs::File,
    file: Option<StagedFile>,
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
        let file = StagedFile::new(path).into_diagnostic()?;
        let complaints = tempfile::tempfile().into_diagnostic()?;
        let input = format!(
            "-v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {frames_a_second} -i -"
        );
        let ffmpeg = Command::new("ffmpeg")
            .args(input.split(' '))
            .args(["-vf", filter, "-f", kind])
            // ffmpeg would take a relative name with a colon for a protocol.
            .arg(std::path::absolute(file.path()).into_diagnostic()?)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone().into_diagnostic()?)
            .spawn()
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => {
                    miette!("a video needs ffmpeg: install it, or save a .png instead")
                }
                _ => miette!("cannot start ffmpeg: {error}"),
            })?;
        Ok(Self { ffmpeg, complaints, file: Some(file) })
    }

    pub fn add(&mut self, photo: &Photo) -> Result<()> {
        match self.ffmpeg.stdin.as_mut().map(|input| input.write_all(&photo.pixels)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure()),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.ffmpeg.wait().into_diagnostic()?.success() {
            return Err(self.failure());
        }
        self.file.take().map_or(Ok::<_, FileError>(()), StagedFile::commit).into_diagnostic()
    }

    fn failure(&mut self) -> miette::Report {
        let mut said = String::new();
        let _ = self.ffmpeg.wait();
        let _ = self.complaints.rewind().and_then(|()| self.complaints.read_to_string(&mut said));
        miette!("ffmpeg failed: {}", said.trim())
    }
}

impl Drop for Film {
    fn drop(&mut self) {
        // It has ended already, unless the film was given up.
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}
