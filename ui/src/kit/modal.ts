import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';
import { isComposing } from '../app/keys';

/** Shows a `<dialog>` for as long as it is mounted, then gives the focus back. Its owner decides when that ends. */
export function modal(oncancel: () => void): Attachment<HTMLDialogElement> {
  return (dialog) => {
    const previous = document.activeElement;
    dialog.showModal();
    const wanted = [
      '[data-autofocus]',
      '[autofocus]',
      ':is(input, textarea, select):enabled',
      'footer .primary:enabled',
    ];
    (wanted.map((selector) => dialog.querySelector<HTMLElement>(selector)).find(Boolean) ?? dialog).focus();
    const stop = on(dialog, 'keydown', (event) => {
      if (event.key !== 'Escape' || event.defaultPrevented) return;
      event.preventDefault();
      if (!isComposing(event)) oncancel();
    });
    const stopCancel = on(dialog, 'cancel', (event) => {
      event.preventDefault();
      oncancel();
    });
    return () => {
      stop();
      stopCancel();
      dialog.close();
      if (previous instanceof HTMLElement && document.activeElement === document.body) previous.focus();
    };
  };
}
