//! The one typed list of commands behind the window.
