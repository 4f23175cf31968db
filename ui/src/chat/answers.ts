// The words for each kind of answer that the user can supply or edit.
import type { AnswerKind, KeptReuse, KeptScope, QuestionKind } from '../api/types';
import { t } from '../app';

export function answerWords(kind: AnswerKind): { supply: string; edit: string; hint: string } {
  const words: Record<AnswerKind, [supply: string, edit: string, hint: string]> = {
    reply: [
      t('输入回复', 'Type the reply'),
      t('修改回复', 'Edit the reply'),
      t('代替模型写一条回复。它会被标为「手动输入」。', 'What the model would say. It is labelled as typed by hand.'),
    ],
    toolChoice: [
      t('输入工具选择', 'Type the tool choice'),
      t('修改工具选择', 'Edit the tool choice'),
      t(
        '形如 [{"tool": "名称", "args": {…}}]；不调用工具时写 "none"。',
        'As [{"tool": "name", "args": {…}}], or with "none" to call no tool.',
      ),
    ],
    rows: [
      t('粘贴数据行', 'Paste rows'),
      t('修改数据行', 'Edit the rows'),
      t(
        'CSV、JSON 数组，或从 SSMS、Excel 连同表头一起复制。NULL 表示空值。',
        'CSV, a JSON array, or rows copied from SSMS or Excel with their header. NULL is no value.',
      ),
    ],
    response: [
      t('粘贴响应', 'Paste a response'),
      t('修改响应', 'Edit the response'),
      t('接口返回的响应体。', 'The response body.'),
    ],
    output: [
      t('粘贴输出', 'Paste its output'),
      t('修改输出', 'Edit the output'),
      t('命令打印的内容。', 'What the command prints.'),
    ],
    actionText: [
      t('输入动作的结果', 'Type its text'),
      t('修改文本', 'Edit the text'),
      t(
        'Java 动作返回的文本。步骤的动作不返回文本，留空即可。',
        "The text that the Java action returns. A step's action returns none: leave it empty.",
      ),
    ],
  };
  const [supply, edit, hint] = words[kind];
  return { supply, edit, hint };
}

/** What the user is offered when an answer was kept for another question. */
export function reuseWords(reuse: KeptReuse, kind: QuestionKind): string {
  const anyValue =
    kind === 'model' ? t('用于任何消息', 'Use it for any message') : t('用于任何值', 'Use it for any value');
  return {
    anyTurn: t('用于任何一轮', 'Use it in any turn'),
    anyValue,
    hereToo: t('这里也使用', 'Use it here too'),
  }[reuse];
}

export function scopeOptions(kind: QuestionKind): { value: KeptScope; label: string }[] {
  const byMessage = {
    exact: t('这条消息，仅限这一轮', 'This message, in this turn only'),
    anyTurn: t('这条消息，任何一轮', 'This message, in any turn'),
    anyValue: t('任何消息，任何一轮', 'Any message, in any turn'),
  };
  const byValues = {
    exact: t('这些值，仅限这一轮', 'These values, in this turn only'),
    anyTurn: t('这些值，任何一轮', 'These values, in any turn'),
    anyValue: t('任何值，任何一轮', 'Any values, in any turn'),
  };
  const labels = kind === 'model' ? byMessage : byValues;
  return [
    { value: 'exact', label: labels.exact },
    { value: 'any-turn', label: labels.anyTurn },
    { value: 'any-value', label: labels.anyValue },
  ];
}
