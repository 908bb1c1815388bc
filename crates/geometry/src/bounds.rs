//! Boxes along the axes, each given by its lower left and upper right corners.

use glam::{DVec2, Vec2};

/// A point in either precision.
pub trait Corner: Copy {
    fn join(one: (Self, Self), other: (Self, Self)) -> (Self, Self);
    fn is_below(self, other: Self) -> bool;
}

macro_rules! corner {
    ($($vector:ty),*) => {$(
        impl Corner for $vector {
            fn join(one: (Self, Self), other: (Self, Self)) -> (Self, Self) {
                (one.0.min(other.0), one.1.max(other.1))
            }

            #[inline]
            fn is_below(self, other: Self) -> bool {
                self.cmplt(other).all()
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

/// Whether two boxes overlap. Touching is not enough.
#[inline]
pub fn overlap<C: Corner>(one: (C, C), other: (C, C)) -> bool {
    one.0.is_below(other.1) && other.0.is_below(one.1)
}
