mod continuum;
mod planner;
