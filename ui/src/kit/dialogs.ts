import { type Component, mount, unmount } from 'svelte';
import AskDialog, { type Question } from './AskDialog.svelte';
import AskTextDialog, { type TextQuestion } from './AskTextDialog.svelte';

type ResultOf<Props> = Props extends { close: (result: infer Result) => unknown } ? Result : never;

/** Mounts a component that takes a `close(result?)` prop, and gives the result once it is gone. */
export function openDialog<Props extends { close: (result: never) => unknown }>(
  component: Component<Props>,
  props: Omit<Props, 'close'>,
  target: Element = document.body,
): Promise<ResultOf<Props> | undefined> {
  return new Promise((resolve) => {
    let closed = false;
    const close = (result?: ResultOf<Props>) => {
      if (!closed) void unmount(instance);
      closed = true;
      resolve(result);
    };
    const instance = mount(component, { target, props: { ...props, close } as unknown as Props });
  });
}

export const ask = <const Value>(question: Question<Value>) =>
  openDialog(AskDialog, question) as Promise<Value | undefined>;

export const askText = (question: TextQuestion) => openDialog(AskTextDialog, question);
