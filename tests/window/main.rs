//! Tests of the real window, under Xvfb and driven by xdotool; and of pictures taken off screen.

mod desktop;
mod editor;
mod shots;
mod teacher;
mod trainer;
