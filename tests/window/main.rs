//! Tests of the real window, under Xvfb and driven by xdotool; and of pictures taken off screen.

mod desktop;
mod shots;
mod trainer;
