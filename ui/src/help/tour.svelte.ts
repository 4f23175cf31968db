// A tour of the real window: each stop brings its panes into view, and says what to try there.
import { layout, t, workspace } from '../app';
import { formatKeys } from '../app/keys';
import { showExample } from '../files/opening';

interface Stop {
  /** Shown in order, so the first decides the layout. */
  panes: string[];
  title: string;
  text: string;
}

const stops = (): Stop[] => [
  {
    panes: ['files', 'prompt'],
    title: t('编写：边写边看提示词', 'Write: watch the prompt as you type'),
    text: t(
      `把光标放进一个 <prompt>，改几个字。右边就是这个步骤将要发给模型的内容，颜色表示每段文字的来源。写错的地方会画上波浪线，按 ${formatKeys('Mod-.')} 修复。`,
      `Put the cursor in a <prompt> and type. On the right is what that step will send to the model, coloured by where each piece comes from. A mistake is underlined, and ${formatKeys('Mod-.')} offers its fix.`,
    ),
  },
  {
    panes: ['chat', 'event'],
    title: t('调试：看清一轮对话', 'Debug: see all of a turn'),
    text: t(
      '在左边点一张卡片，或发一条消息。时间线列出每次查询、工具调用和模型调用；选中一条，右边显示它的结果和请求。点击行号旁边可以设置断点。',
      'Click a card on the left, or send a message. The timeline lists every query, tool and model call; select one to see its result and its request. Click beside a line number to set a breakpoint.',
    ),
  },
  {
    panes: ['chat', 'event'],
    title: t('调试：换一个回答试试', 'Debug: try another answer'),
    text: t(
      '选中一次调用，点「修改」换掉它的回答，对话就从那里分叉；原来的对话留在「运行记录」里。满意的对话可以「存为用例」。',
      'Select a call and press Edit to change its answer. The chat forks from there, and the original stays under Runs. When a chat is right, press Save as a test.',
    ),
  },
  {
    panes: ['scenarios', 'tests'],
    title: t('评测：每次修改后都检验', 'Evaluate: check after every change'),
    text: t(
      '运行全部测试，点击失败项就能回到出问题的那个事件。添加一列，就能在同一批用例上对比另一种写法或另一个模型。除非你另作选择，测试不会调用真实的模型或接口。',
      'Run all tests, and click a failure to land on the event that caused it. Add a column to try another wording or model on the same cases. Tests call no real model or endpoint unless you choose so.',
    ),
  },
  {
    panes: ['needs'],
    title: t('数据：补齐本机缺少的依赖', 'Data: supply what your computer lacks'),
    text: t(
      '这里列出文件用到的数据表、接口和动作，以及现在由谁回答。缺少的，粘贴几行数据或一份响应即可。未经你允许，不会调用真实接口。',
      'Here are the tables, endpoints and actions that the file uses, and what answers each now. For one that is missing, paste some rows or a response. No real endpoint is called until you allow it.',
    ),
  },
  {
    panes: ['preview'],
    title: t('演示：用户看到的样子', 'Present: what the user sees'),
    text: t(
      `预览显示欢迎页、回复和完成横幅。工具栏的「演示」把它全屏显示，不需要联网。按 ${formatKeys('Mod-o')} 打开你自己的文件。`,
      `Preview shows the welcome page, the reply and the complete banner. Present, in the toolbar, shows them full screen and offline. ${formatKeys('Mod-o')} opens a file of your own.`,
    ),
  },
];

class Tour {
  at = $state<number | null>(null);
  readonly stops = $derived(stops());

  /** It needs something to show, so with nothing open it opens an example. */
  async start() {
    if (!workspace.current) await showExample('travel');
    this.go(0);
  }

  /** Past the last stop, it ends. */
  go(index: number) {
    const stop = this.stops[index];
    this.at = stop ? index : null;
    stop?.panes.forEach(layout.show);
  }
}

export const tour = new Tour();
