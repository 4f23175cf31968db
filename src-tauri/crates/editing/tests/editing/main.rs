mod problems;
mod renaming;
mod support;
