//! A lesson and a drill, made and used at the real window with no RON typed.

use crate::desktop::{Desktop, TWO_ROOMS, count_of_hue, pixels, throng};

fn write(desktop: &mut Desktop, field: &str, word: &str) {
    desktop.click(field);
    // Within one frame, the window would miss that Ctrl was down.
    ["keydown ctrl", "key a", "keyup ctrl"].iter().for_each(|keys| desktop.xdotool(keys));
    desktop.xdotool(&format!("type {word}"));
}

fn clicks(desktop: &mut Desktop, names: &[&str]) {
    names.iter().for_each(|name| desktop.click(name));
}

#[test]
#[ignore = "needs Xvfb, xdotool, ffmpeg and a Vulkan driver"]
fn a_lesson_of_three_steps_reopens_with_both_branches_and_exports() {
    let mut desktop = Desktop::open(&[TWO_ROOMS, "--at", "10"]);
    desktop.find("Time 0:10");
    clicks(&mut desktop, &["Lesson", "Capture a step"]);
    write(&mut desktop, "Caption 1", "Locked");
    desktop.click("Door");
    desktop.press("Left");
    desktop.find("Time 0:05");
    desktop.click("Target door");
    desktop.find("Timeline B");
    clicks(&mut desktop, &["Lesson", "Capture a step", "Inspect"]);
    desktop.press("Right");
    desktop.find("Time 0:10");
    clicks(&mut desktop, &["Compare", "Beside Branch A", "Lesson", "Capture a step"]);
    clicks(&mut desktop, &["Keep it", "As a lesson…"]);
    desktop.press("Return");
    desktop.read("Saved ");
    let kept = tempfile::tempdir().unwrap();
    let path = kept.path().join("doors.lesson");
    std::fs::copy(desktop.folder.path().join("two-rooms-1.lesson"), &path).unwrap();
    drop(desktop);

    let mut desktop = Desktop::open(&[path.to_str().unwrap()]);
    for name in ["Step 1 of 3", "Time 0:10", "Timeline A", "Timeline B", "Locked"] {
        desktop.find(name);
    }
    desktop.press("Next");
    desktop.find("Time 0:05");
    desktop.press("Next");
    desktop.find("Step 3 of 3");
    desktop.find("A: Nothing done");
    desktop.find("Time 0:10");
    let (_, seen) = pixels(&desktop.screenshot("lesson.png"));
    let rows = seen.chunks(1280).take(480);
    for half in [138..540, 540..940] {
        let pixels: Vec<_> = rows.clone().flat_map(|row| row[half.clone()].to_vec()).collect();
        assert!(count_of_hue(&pixels, 1) > 50, "an exit is drawn in {half:?}");
    }

    for output in ["doors.html", "doors.mp4"] {
        let shot = ["shot", "doors.lesson", "--size", "640x400", "-o", output];
        assert!(throng(kept.path()).args(shot).status().unwrap().success());
    }
    let handout = std::fs::read_to_string(kept.path().join("doors.html")).unwrap();
    assert!(handout.matches("data:image/png").count() == 3 && handout.contains("Locked"));
    assert!(kept.path().join("doors.mp4").metadata().unwrap().len() > 5000);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_drill_is_made_and_played_twice_and_the_two_attempts_are_assessed() {
    let mut desktop = Desktop::open(&[TWO_ROOMS, "--at", "0", "--set", "doors.door.state=Open"]);
    clicks(&mut desktop, &["Door", "Lock: stops people", "Target door", "Train", "Make a drill…"]);
    write(&mut desktop, "Spread of event 1", "0");
    write(&mut desktop, "Briefing: what the trainee reads first", "Watch");
    clicks(&mut desktop, &["Everyone is safe within", "Add a decision", "Open door"]);
    desktop.screenshot("drill-maker.png");
    desktop.click("Save the drill");

    for (name, score) in [("Idle", "0 %"), ("Quick", "100 %")] {
        desktop.find("Start the drill");
        write(&mut desktop, "Your name", name);
        desktop.press("Return");
        desktop.until("the drill to run", |sight| (sight.time() > 0).then_some(()));
        desktop.press("space");
        if name == "Quick" {
            clicks(&mut desktop, &["Door", "Target door"]);
        }
        desktop.click("End the drill");
        assert!(desktop.read("Score ").starts_with(score));
        desktop.read("Saved as ");
        desktop.screenshot("debrief.png");
        desktop.click(if name == "Idle" { "Try again" } else { "Review the run" });
    }
    clicks(&mut desktop, &["Train", "Assess a class…"]);
    desktop.find("Two rooms: 2 attempts, with a mean score of 50 %.");
    desktop.find("Not done: Open door (1 of 2)");
    desktop.screenshot("class.png");
    desktop.click("Replay 2");
    desktop.find("Quick: Two rooms");
    desktop.click("50×");
    desktop.find("People out: 15");

    let assess = ["assess", "attempts", "-o", "class.csv"];
    assert!(throng(desktop.folder.path()).args(assess).status().unwrap().success());
    let table = std::fs::read_to_string(desktop.folder.path().join("class.csv")).unwrap();
    assert!(table.contains("Idle,Two rooms,") && table.contains(",100,1,1,"), "{table}");
}
