//! Readers of other programs' files: a file goes in, a scene or a field comes out.
