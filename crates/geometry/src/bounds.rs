//! Boxes along the axes, each given by its lower left and upper right corners.

use glam::{DVec2, Vec2};

/// A point in either precision.
pub trait Corner: Copy {
    fn join(one: (Self, Self), other: (Self, Self)) -> (Self, Self);
}

macro_rules! corner {
    ($($vector:ty),*) => {$(
        impl Corner for $vector {
            fn join(one: (Self, Self), other: (Self, Self)) -> (Self, Self) {
                (one.0.min(other.0), one.1.max(other.1))
            }
        }
    )*};
}

corner!(Vec2, DVec2);

/// The box round some boxes, if there are any.
pub fn of_boxes<C: Corner>(boxes: impl IntoIterator<Item = (C, C)>) -> Option<(C, C)> {
    boxes.into_iter().reduce(C::join)
}

/// The box round some points, if there are any.
pub fn of_points<C: Corner>(points: impl IntoIterator<Item = C>) -> Option<(C, C)> {
    of_boxes(points.into_iter().map(|point| (point, point)))
}
