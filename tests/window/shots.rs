//! `throng shot`.

use std::path::Path;
use std::process::{Command, Output};

use crate::desktop::{TWO_ROOMS, count_of_hue, pixels, throng};

fn shot(folder: &Path, arguments: &str) -> Command {
    let mut command = throng(folder);
    command.args(["shot", TWO_ROOMS]).args(arguments.split(' '));
    command
}

fn refusal(output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.code() == Some(2) && !said.contains("panic"), "{said}");
    said
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_shot_shows_people_while_they_are_there_and_needs_no_display() {
    let folder = tempfile::tempdir().unwrap();
    let blue = |at: &str| {
        let arguments = format!("--set doors.door.state=Open --size 640x360 -o a.png --at {at}");
        assert!(shot(folder.path(), &arguments).status().unwrap().success());
        let (size, pixels) = pixels(&folder.path().join("a.png"));
        assert_eq!(size, [640, 360]);
        count_of_hue(&pixels, 2)
    };
    assert!(blue("1") > 1000);
    assert_eq!(blue("100"), 0);
}

#[test]
#[ignore = "needs a Vulkan driver and ffmpeg"]
fn a_video_and_a_gif_have_twenty_frames_a_second() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.mp4", "a.gif"] {
        let arguments = format!("--at 1 --until 2 --speed 2 --threads 1 --size 321x240 -o {name}");
        assert!(shot(folder.path(), &arguments).status().unwrap().success());
        let count =
            "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0".split(' ');
        let probe =
            Command::new("ffprobe").args(count).arg(folder.path().join(name)).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&probe.stdout).trim(), "11");
    }
}

#[test]
#[ignore = "needs a Vulkan driver and ffmpeg"]
fn every_frame_of_a_video_has_its_text_whole() {
    const WIDTH: usize = 400;
    let folder = tempfile::tempdir().unwrap();
    let take = |arguments: &str| {
        let arguments = format!("--set doors.door.state=Open --size {WIDTH}x240 {arguments}");
        assert!(shot(folder.path(), &arguments).status().unwrap().success());
    };
    // The brightness of the line with the clock and the counts.
    let line = |pixels: &[[u8; 3]]| -> Vec<u8> {
        let rows = pixels.chunks(WIDTH).take(58).skip(40);
        rows.flat_map(|row| row[14..150].iter().map(|pixel| pixel[1])).collect()
    };
    // A still is drawn several times over, so it has every letter.
    let still = |second| {
        take(&format!("--at {second} -o still.png"));
        line(&pixels(&folder.path().join("still.png")).1)
    };
    let stills: Vec<_> = (0..10).map(still).collect();

    // Each frame is a second on, and so has a digit that none before it had in that place.
    take("--until 9 --speed 20 -o video.gif");
    let decode = "-v error -i video.gif -f rawvideo -pix_fmt rgb24 -fps_mode passthrough -";
    let video =
        Command::new("ffmpeg").args(decode.split(' ')).current_dir(&folder).output().unwrap();
    let read = |frame: &[[u8; 3]]| -> Vec<usize> {
        let seen = line(frame);
        let is_same = |still: &[u8]| still.iter().zip(&seen).all(|(a, b)| a.abs_diff(*b) < 40);
        (0..stills.len()).filter(|&second| is_same(&stills[second])).collect()
    };
    let seconds: Vec<_> = video.stdout.as_chunks().0.chunks(WIDTH * 240).map(read).collect();
    assert_eq!(seconds, (0..10).map(|second| vec![second]).collect::<Vec<_>>());
}

#[test]
fn what_cannot_be_shot_is_refused_with_the_cause_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        ("-o a.png --at nan", "neither a number of seconds"),
        ("-o a.png --size 0x0", "from 200 to 8192"),
        ("-o a.png --floor attic", "no floor `attic`"),
        ("-o a.png --section spiral", "no stair `spiral`"),
        ("-o a.png --show densty", "did you mean `Density`"),
        ("-o a.png --camera eyes --person 99", "person 99 is not in the place"),
        ("-o a.png --until 5", "is for a video"),
        ("-o a.jpg", "must end in .png"),
        ("-o a.mp4", "a video needs ffmpeg"),
    ] {
        let said = refusal(&shot(folder.path(), arguments).env("PATH", "").output().unwrap());
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_graphics_adapter_the_message_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let said =
        refusal(&shot(folder.path(), "-o a.png").env("WGPU_BACKEND", "metal").output().unwrap());
    assert!(
        said.contains("no usable graphics adapter") && said.contains("mesa-vulkan-drivers"),
        "{said}"
    );
}
