//! Behaviour planning (Lau and Kuffner, 2005): actors find a sequence of clips to their goal.

mod estimate;
mod moves;
mod plan;
mod request;
mod search;
mod stage;
#[cfg(test)]
mod tests;
