/** The tab that an arrow key, Home or End leads to. */
export function tabAfterKey<Tab>(event: KeyboardEvent, tabs: readonly Tab[], isCurrent: (tab: Tab) => boolean) {
  const at = tabs.findIndex(isCurrent);
  const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
  if (target === undefined) return undefined;
  event.preventDefault();
  return tabs.at(target % tabs.length);
}
