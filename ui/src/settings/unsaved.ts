import { t } from '../app';
import { ask } from '../kit';

/** Keeps a half-filled form from being lost to a stray click or Escape. */
export class Unsaved {
  #isDirty = () => false;

  /** Notes the form's content as it is now. Returns the function that stops watching. */
  watch(content: () => unknown) {
    const initial = JSON.stringify(content());
    const isDirty = () => JSON.stringify(content()) !== initial;
    this.#isDirty = isDirty;
    return () => {
      if (this.#isDirty === isDirty) this.#isDirty = () => false;
    };
  }

  async leave(go: () => unknown) {
    if (
      !this.#isDirty() ||
      (await confirmed(
        t('放弃未保存的修改？', 'Discard your changes?'),
        t('表单中的内容尚未保存。', 'The form has not been saved.'),
        t('放弃', 'Discard'),
      ))
    )
      go();
  }
}

export async function confirmed(title: string, message: string, label: string) {
  const choices = [
    { value: false, label: t('取消', 'Cancel') },
    { value: true, label, variant: 'danger' as const },
  ];
  return (await ask({ title, message, choices })) === true;
}
