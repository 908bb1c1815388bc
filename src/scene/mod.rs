//! The scene format: its types, and reading, checking and saving it.
