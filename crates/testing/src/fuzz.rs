//! Seeded mangling of sample texts, for the tests of readers.

use rand::{RngExt, SeedableRng};

/// How many cases to try: `usual`, times `THRONG_FUZZ` if that is set.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("THRONG_FUZZ").map_or(1, |times| times.parse().unwrap())
}

/// Copies of `sample` with a few pieces cut, repeated, or replaced by one of `words`.
pub fn mangled(sample: &str, words: &[&str], usual: usize) -> impl Iterator<Item = String> {
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    (0..rounds(usual)).map(move |_| {
        let mut pieces: Vec<_> = sample.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..pieces.len());
            let word = words[random.random_range(0..words.len())];
            let mark = pieces[at].trim_start_matches(char::is_alphanumeric);
            match random.random_range(0..6) {
                0 => pieces[at] = "",
                1 => pieces.insert(at, word),
                2 => pieces[at] = pieces[random.random_range(0..pieces.len())],
                _ => drop(pieces.splice(at..=at, [word, mark])),
            }
        }
        pieces.concat()
    })
}
