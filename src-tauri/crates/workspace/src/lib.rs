//! A folder of mode files with its settings and stand-ins, the store, and running a turn in it.
