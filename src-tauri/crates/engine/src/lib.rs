//! One turn of a chat, as a trace of events.
