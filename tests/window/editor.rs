//! A designer at the real window.

use crate::desktop::{Desktop, TWO_ROOMS, throng};

/// Draws with a tool, between two places given in pixels from the middle of the plan.
fn draw(desktop: &mut Desktop, tool: &str, from: [f64; 2], to: [f64; 2]) {
    desktop.click(tool);
    let [x, y] = desktop.find("Plan").at(0.5);
    let [from, to] = [from, to].map(|[right, down]| [x + right, y + down]);
    desktop.drag(from, to);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn two_rooms_a_door_an_exit_and_a_group_drawn_by_hand_pass_their_test_and_reload_when_edited() {
    let mut desktop = Desktop::open(&[TWO_ROOMS]);
    desktop.click("File");
    let item = format!("New scene{}", desktop.read("New scene"));
    desktop.click(&item);
    draw(&mut desktop, "Room", [-250.0, -100.0], [0.0, 100.0]);
    draw(&mut desktop, "Room", [2.0, -102.0], [200.0, 101.0]);
    draw(&mut desktop, "Exit", [170.0, -25.0], [200.0, 25.0]);
    draw(&mut desktop, "Group", [-225.0, -75.0], [-75.0, 75.0]);
    desktop.read("Warning: groups.group 1.place: people at");
    draw(&mut desktop, "Door", [1.0, -15.0], [-1.0, 15.0]);
    desktop.read("No problems");
    desktop.screenshot("editor.png");

    // Modifiers count as they stand at the end of a frame, so Ctrl is held as long as a hand holds it.
    for keys in ["keydown ctrl", "key s", "keyup ctrl"] {
        desktop.xdotool(keys);
    }
    desktop.find("Save the scene");
    desktop.xdotool("type drawn");
    desktop.press("Return");
    desktop.find("drawn.ron");
    let path = desktop.folder.path().join("drawn.ron");
    let text = std::fs::read_to_string(&path).unwrap();
    let tested = throng(desktop.folder.path())
        .args(["test", "drawn.ron", "--threads", "1"])
        .output()
        .unwrap();
    assert!(tested.status.success(), "{text}{tested:?}");
    let counts =
        ["Rect(", "Wall(", "\"door 1\"", "Scatter(18,"].map(|part| text.matches(part).count());
    assert_eq!(counts, [4, 2, 1, 1], "{text}");

    desktop.press("e");
    desktop.find("People inside: 18");
    std::fs::write(&path, text.replace("Scatter(18,", "Scatter(50,")).unwrap();
    desktop.find("People inside: 50");
}
