//! A* on an 8-connected grid, plain and with Coleman's surcharges for turns and walls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_platform::collections::HashMap;
use glam::{IVec2, ivec2};

/// Costs are in millionths of a cell, so that equal ways tie exactly.
const STRAIGHT: u64 = 1_000_000;
const DIAGONAL: u64 = 1_414_214;

/// Coleman's surcharges, in cells, and the straight steps after which he waives them.
const FOR_TURN: u64 = 2;
const FOR_WALL: u64 = 10;
const FOR_BOTH: u64 = 13;
const FREE_AFTER: u8 = 8;

/// The most steps that the second pass replaces at once.
const CORRECTION_SPAN: usize = 32;

/// A search gives up after closing this many cells.
const MAX_CLOSED: usize = 200_000;

const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
    ivec2(1, -1),
];

/// Square cells, each open or not, and the paths over them.
pub trait Tiles {
    /// Whether a cell can be stood in.
    fn is_open(&self, cell: IVec2) -> bool;

    /// Whether a step to a neighbouring cell can be taken, without cutting a corner.
    fn allows(&self, from: IVec2, to: IVec2) -> bool {
        let corners = [ivec2(from.x, to.y), ivec2(to.x, from.y)];
        self.is_open(to)
            && (corners.contains(&to) || corners.iter().all(|&corner| self.is_open(corner)))
    }

    /// Whether any of the eight cells around is shut.
    fn is_beside_wall(&self, cell: IVec2) -> bool {
        STEPS.iter().any(|&step| !self.is_open(cell + step))
    }

    /// A shortest path, with both its ends.
    fn shortest_path(&self, start: IVec2, goal: IVec2) -> Option<Vec<IVec2>> {
        search(self, start, goal, |_, _| 0)
    }

    /// A path that shuns turns and walls, with both its ends.
    fn aesthetic_path(&self, start: IVec2, goal: IVec2) -> Option<Vec<IVec2>> {
        let surcharge =
            |from: Arrival, to: IVec2| match (to - from.cell != from.step, self.is_beside_wall(to))
            {
                _ if from.straight == 0 || from.straight >= FREE_AFTER => 0,
                (true, true) => FOR_BOTH,
                (true, false) => FOR_TURN,
                (false, true) => FOR_WALL,
                (false, false) => 0,
            };
        search(self, start, goal, surcharge).map(|path| corrected(self, path))
    }
}

/// The best way into a cell so far.
#[derive(Clone, Copy)]
struct Arrival {
    cell: IVec2,
    step: IVec2,
    /// How many steps in a row have been `step`.
    straight: u8,
    cost: u64,
    /// Zero once the cell is closed, so that nothing betters it.
    priority: u64,
}

fn distance(from: IVec2, to: IVec2) -> u64 {
    let apart = (to - from).abs().as_u64vec2();
    apart.max_element() * STRAIGHT + apart.min_element() * (DIAGONAL - STRAIGHT)
}

/// The surcharge delays a cell in the queue, and is not added to the cost of paths through it.
fn search(
    tiles: &(impl Tiles + ?Sized),
    start: IVec2,
    goal: IVec2,
    surcharge: impl Fn(Arrival, IVec2) -> u64,
) -> Option<Vec<IVec2>> {
    let first = Arrival { cell: start, step: IVec2::ZERO, straight: 0, cost: 0, priority: 1 };
    let mut arrivals = HashMap::from([(start, first)]);
    let mut queue = BinaryHeap::from([(Reverse(first.priority), first.cost, start.to_array())]);
    let mut closed = 0;
    while let Some((Reverse(priority), _, cell)) = queue.pop() {
        let here = arrivals.get_mut(&IVec2::from(cell))?;
        if here.priority != priority {
            continue;
        }
        here.priority = 0;
        let here = *here;
        if here.cell == goal {
            let before = |&cell: &IVec2| (cell != start).then(|| cell - arrivals[&cell].step);
            let mut path: Vec<_> = std::iter::successors(Some(goal), before).collect();
            path.reverse();
            return Some(path);
        }
        closed += 1;
        if closed > MAX_CLOSED {
            break;
        }
        for step in STEPS {
            let cell = here.cell + step;
            let best = arrivals.get(&cell).map_or(u64::MAX, |known| known.priority);
            if best > 0 && tiles.allows(here.cell, cell) {
                let cost = here.cost + distance(here.cell, cell);
                let priority = cost + distance(cell, goal) + surcharge(here, cell) * STRAIGHT;
                if priority < best {
                    let straight =
                        if step == here.step { here.straight.saturating_add(1) } else { 1 };
                    arrivals.insert(cell, Arrival { cell, step, straight, cost, priority });
                    queue.push((Reverse(priority), cost, cell.to_array()));
                }
            }
        }
    }
    None
}

/// How often a path changes direction.
pub fn turns(path: &[IVec2]) -> usize {
    path.windows(3).filter(|cells| cells[1] - cells[0] != cells[2] - cells[1]).count()
}

/// The second pass: a zigzag gives way to one bend, where that turns less and is no nearer to walls.
fn corrected(tiles: &(impl Tiles + ?Sized), mut path: Vec<IVec2>) -> Vec<IVec2> {
    let walls = |cells: &[IVec2]| cells.iter().filter(|&&cell| tiles.is_beside_wall(cell)).count();
    let mut from = 0;
    while from + 2 < path.len() {
        let last = (path.len() - 1).min(from + CORRECTION_SPAN - 1);
        let step_into = |to: usize| Some(*path.get(to)? - path[to.checked_sub(1)?]);
        let is_turn = |one: Option<IVec2>, next: Option<IVec2>| {
            usize::from(one.zip(next).is_some_and(|(one, next)| one != next))
        };
        let turns_at = |cell: usize| is_turn(step_into(cell), step_into(cell + 1));
        let mut old_turns: usize = (from..=last).map(turns_at).sum();
        let better = (from + 2..=last).rev().find_map(|to| {
            let turns_before = old_turns;
            old_turns -= turns_at(to);
            let apart = path[to] - path[from];
            let diagonal = apart.signum();
            let straight = (apart - diagonal * apart.abs().min_element()).signum();
            let straight = if straight == IVec2::ZERO { diagonal } else { straight };
            let turns_with = |first, second| {
                is_turn(step_into(from), Some(first))
                    + usize::from(first != second)
                    + is_turn(Some(second), step_into(to + 1))
            };
            let improves = |new: &Vec<IVec2>| {
                new.windows(2).all(|step| tiles.allows(step[0], step[1]))
                    && walls(new) <= walls(&path[from..=to])
            };
            let forwards = (turns_with(diagonal, straight) < turns_before)
                .then(|| diagonal_then_straight(path[from], path[to]).collect());
            let backwards = || {
                (turns_with(straight, diagonal) < turns_before).then(|| {
                    let mut cells: Vec<_> = diagonal_then_straight(path[to], path[from]).collect();
                    cells.reverse();
                    cells
                })
            };
            forwards.filter(improves).or_else(|| backwards().filter(improves)).map(|new| (to, new))
        });
        match better {
            Some((to, new)) => drop(path.splice(from..=to, new)),
            None => from += 1,
        }
    }
    path
}

fn diagonal_then_straight(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    std::iter::successors(Some(from), move |&cell| {
        (cell != to).then(|| cell + (to - cell).signum())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Drawn<'a>(Vec<&'a str>);

    impl Tiles for Drawn<'_> {
        fn is_open(&self, cell: IVec2) -> bool {
            self.0.get(cell.y as usize).and_then(|row| row.as_bytes().get(cell.x as usize))
                == Some(&b'.')
        }
    }

    fn length(path: &[IVec2]) -> f64 {
        path.windows(2).map(|step| (step[1] - step[0]).as_dvec2().length()).sum()
    }

    /// The turns and the cells beside walls of the shortest paths, then of the aesthetic ones.
    fn totals(level: &Drawn, ends: &[(IVec2, IVec2)]) -> [[usize; 2]; 2] {
        [Drawn::shortest_path, Drawn::aesthetic_path].map(|find| {
            ends.iter().fold([0, 0], |sums, &(start, goal)| {
                let path = find(level, start, goal).unwrap();
                assert_eq!((path[0], path[path.len() - 1]), (start, goal));
                assert!(
                    path.windows(2).all(|step| STEPS.contains(&(step[1] - step[0]))
                        && level.allows(step[0], step[1]))
                );
                [
                    sums[0] + turns(&path),
                    sums[1] + path.iter().filter(|&&cell| level.is_beside_wall(cell)).count(),
                ]
            })
        })
    }

    #[test]
    fn no_path_cuts_a_corner_or_crosses_a_wall() {
        let level = Drawn(vec!["..#.", "#.#.", "..#."]);
        assert_eq!(length(&level.shortest_path(ivec2(0, 0), ivec2(0, 2)).unwrap()), 4.0);
        assert_eq!(level.aesthetic_path(ivec2(0, 0), ivec2(3, 0)), None);
    }

    #[test]
    fn the_second_pass_turns_a_staircase_into_one_bend() {
        let field = Drawn(vec![".............."; 9]);
        let stairs: Vec<_> = (0..9).map(|x| ivec2(x + 2, x / 2 + 2)).collect();
        assert_eq!((turns(&stairs), turns(&corrected(&field, stairs.clone()))), (7, 1));
    }

    #[test]
    fn aesthetic_paths_round_blocks_turn_less_and_keep_off_walls() {
        let (open, left, right) = (
            ".".repeat(40),
            "######........######..........#####.....",
            "......####..........#####..............#",
        );
        let level = Drawn(
            (0..40)
                .map(|row| match row % 20 {
                    5..=8 => left,
                    15..=17 => right,
                    _ => &open,
                })
                .collect(),
        );
        let ends: Vec<_> = (2..38).map(|x| (ivec2(x, 2), ivec2(2 + x * 7 % 36, 32))).collect();
        let [shortest, aesthetic] = totals(&level, &ends);
        assert!(
            aesthetic[0] < shortest[0] && aesthetic[1] * 2 < shortest[1],
            "{aesthetic:?} {shortest:?}"
        );
    }

    #[test]
    #[ignore = "needs the Moving AI benchmark under THRONG_DATA"]
    fn controls_have_the_published_lengths_and_aesthetic_paths_turn_and_hug_less() {
        let read = |name| {
            std::fs::read_to_string(format!(
                "{}/data/movingai/{name}",
                std::env::var("THRONG_DATA").unwrap()
            ))
            .unwrap()
        };
        let (map, problems) = (read("arena.map"), read("arena.map.scen"));
        let level = Drawn(map.lines().skip(4).collect());
        let solve = |line: &str| {
            let row: Vec<f64> =
                line.split('\t').skip(4).map(|word| word.trim().parse().unwrap()).collect();
            let [start, goal] =
                [0, 2].map(|column| ivec2(row[column] as i32, row[column + 1] as i32));
            assert!(
                (length(&level.shortest_path(start, goal).unwrap()) - row[4]).abs() < 1e-3,
                "{line}"
            );
            (start, goal)
        };
        let ends: Vec<_> = problems.lines().skip(1).map(solve).collect();
        let [shortest, aesthetic] = totals(&level, &ends);
        println!("turns and cells beside walls: shortest {shortest:?}, aesthetic {aesthetic:?}");
        assert_eq!(ends.len(), 160);
        assert!(aesthetic[0] < shortest[0] && aesthetic[1] < shortest[1]);
    }
}
