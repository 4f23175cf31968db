/** A small file with nothing wrong in it. The emoji is there to shift UTF-16 offsets. */
export const SHOP = `<?xml version="1.0" encoding="UTF-8"?>
<modes>
  <mode name="shop" description="导购 🛍️">
    <step name="answer" description="回答问题 😀" stream="true">
      <prompts>
        <prompt name="role" role="system"><![CDATA[你是导购。今年是 @EWA.DATE.YEAR 年。]]></prompt>
        <prompt name="stock" sqlRef="goods" dataType="json"/>
      </prompts>
    </step>
    <sqls>
      <sql name="goods"><![CDATA[SELECT name, price FROM goods]]></sql>
    </sqls>
    <ui>
      <welcome><![CDATA[<div class="welcome-banner">欢迎</div>]]></welcome>
    </ui>
  </mode>
</modes>
`;
