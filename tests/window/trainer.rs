//! A trainer at the real window, with mouse and keys.

use crate::desktop::{Desktop, TWO_ROOMS, count_of_hue, pixels, seconds, throng};

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn opening_the_door_a_minute_earlier_is_a_branch_that_ends_a_minute_earlier() {
    let mut desktop = Desktop::open(&[TWO_ROOMS, "--at", "68"]);
    desktop.find("Time 1:08");
    desktop.find("People inside: 15");
    desktop.press("d");
    desktop.click("Target door");
    desktop.click("10×");
    desktop.press("space");
    desktop.find("The run has ended");
    desktop.find("People out: 15");

    let lane = desktop.find("Timeline A");
    desktop.drag(lane.at(0.6), lane.at(8.4 / 120.0));
    desktop.find("Time 0:08");
    desktop.find("People inside: 15");
    desktop.click("Target door");
    desktop.find("Timeline B");
    desktop.click("Run both to the end");
    desktop.find("Safe: 15 against 15");
    let times = desktop.read("All safe at: ");
    let (late, early) = times.split_once(" against ").unwrap();
    assert!((50..=70).contains(&(seconds(late) - seconds(early))), "{times}");
    desktop.screenshot("door-story.png");

    // The same run without the window.
    let hash = desktop.read("State hash ");
    for name in ["Save", "As a scene…", "Save it"] {
        desktop.click(name);
    }
    let saved = desktop.folder.path().join("two-rooms-1.ron");
    desktop.until("the scene's file", |_| saved.exists().then_some(()));
    let run =
        throng(desktop.folder.path()).args(["run", "two-rooms-1.ron", "--json"]).output().unwrap();
    let results: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
    assert_eq!(results["state_hash"], hash);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_longer_gap_on_the_slider_makes_the_crowd_leave_later() {
    let mut desktop = Desktop::open(&[TWO_ROOMS, "--at", "0", "--set", "doors.door.state=Open"]);
    let (size, before) = pixels(&desktop.screenshot("window.png"));
    assert!(size == [1280, 720] && count_of_hue(&before, 1) > 500, "the exit is drawn");

    desktop.click("Model");
    let slider = desktop.find("walking.time_gap");
    desktop.drag(slider.at(0.3), slider.at(0.8));
    assert!(desktop.find("walking.time_gap").value > slider.value);
    desktop.click("Compare");
    desktop.click("Compare with doing nothing");
    desktop.click("Run both to the end");
    desktop.find("AT THE END");
    let times = desktop.read("All safe at: ");
    let (usual, slower) = times.split_once(" against ").unwrap();
    assert!(seconds(slower) > seconds(usual) + 2, "{times}");
    assert_eq!(desktop.look().time(), seconds(slower));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_message_says_what_to_do() {
    let folder = tempfile::tempdir().unwrap();
    let output = throng(folder.path()).arg("hall").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(
        said.contains("no usable display")
            && said.contains("throng run")
            && !said.contains("panic"),
        "{said}"
    );
}
