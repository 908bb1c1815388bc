//! Shapes, walls, triangulation and spatial search: plain functions, no ECS.
