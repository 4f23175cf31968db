<?xml version="1.0" encoding="UTF-8"?>
<!-- 由 desk.xml 里的工具 explainTerm 通过 useMode 调用，工具的参数就是它的用户消息。 -->
<modes>
  <mode name="glossary" description="用一句话解释一个乘机术语" temperature="0.1">
    <step name="explain" description="解释术语" stream="false">
      <prompts>
        <prompt name="editor" role="system"><![CDATA[
你是民航术语词典的编辑。用户给出一个术语，你只能用一句话解释，不要寒暄。
输出格式为「术语：解释」。例如：经停：同一架飞机中途降落，再继续飞往目的地。
        ]]></prompt>
      </prompts>
    </step>
  </mode>
</modes>
