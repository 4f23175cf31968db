//! Rules, fixes, completion, hover, rename and formatting for Mode XML.
