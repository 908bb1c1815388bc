//! Random levels of rooms and doorways.

use bevy::math::{IRect, IVec2, ivec2};
use throng::internals::{Stream, Tiles};

const SIDE: i32 = 96;
const SMALLEST_ROOM: i32 = 12;
const DOORWAY: i32 = 5;

pub struct Level {
    walls: Vec<bool>,
    pub start: IVec2,
    pub goal: IVec2,
}

impl Tiles for Level {
    fn is_open(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0 && cell.max_element() < SIDE && !self.walls[index(cell)]
    }
}

fn index(cell: IVec2) -> usize {
    (cell.y * SIDE + cell.x) as usize
}

impl Level {
    /// With the start and the goal in rooms at opposite corners.
    pub fn new(seed: u64) -> Self {
        let mut random = Stream::new(seed, "level");
        let mut inset = || ivec2(random.below(8) as i32, random.below(8) as i32) + 2;
        let (start, goal) = (inset(), SIDE - 1 - inset());
        let mut level = Self { walls: vec![false; (SIDE * SIDE) as usize], start, goal };
        level.divide(IRect::new(0, 0, SIDE, SIDE), &mut random);
        level
    }

    /// Splits a room across its longer side, by a wall with two doorways that may overlap.
    fn divide(&mut self, room: IRect, random: &mut Stream) {
        let across = usize::from(room.height() > room.width());
        let (along, size) = (1 - across, room.size());
        if size[across] <= 2 * SMALLEST_ROOM + 1 {
            return;
        }
        let mut below = |count: i32| random.below(count as usize) as i32;
        let at = room.min[across] + SMALLEST_ROOM + below(size[across] - 2 * SMALLEST_ROOM - 1);
        let doorways =
            [(); 2].map(|()| below(size[along] - DOORWAY)).map(|start| start..start + DOORWAY);
        for step in
            (0..size[along]).filter(|step| !doorways.iter().any(|doorway| doorway.contains(step)))
        {
            let mut cell = room.min;
            (cell[across], cell[along]) = (at, cell[along] + step);
            self.walls[index(cell)] = true;
        }
        let (mut first, mut second) = (room, room);
        (first.max[across], second.min[across]) = (at, at + 1);
        self.divide(first, random);
        self.divide(second, random);
    }
}
