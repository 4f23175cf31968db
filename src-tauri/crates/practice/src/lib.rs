//! Templates, sources, screening, budgets and the tool loop: what actions are made of.
