<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by the library's manual, so it has one of each hard fault that only production shows. -->
<modes>
  <mode name="chat" description="物业报修">
    <step name="identify" innerCall="true" stream="false" validateParams="building,room">
      <prompts>
        <prompt name="read_address" role="system"><![CDATA[读出住户的楼号和房号，只回答 JSON：{"RST": true, "params": {"building": "3", "room": "502"}}]]></prompt>
      </prompts>
    </step>
    <step name="schedule" stream="true" api="notices">
      <prompts>
        <prompt name="duty" role="system"><![CDATA[你替住户安排维修，现在是 @EWA.DATE.MONTH 月。排好之后，把工单写在 <ticket></ticket> 里。]]></prompt>
        <prompt name="pick_tools" role="system" apisCheck="true"><![CDATA[需要查空闲时段或开工单时，只回答 JSON：[{"tool": "slots", "args": {"trade": "水工"}}]；否则回答 []。]]></prompt>
      </prompts>
    </step>
    <step name="export" action="saveTicket" actionSqlRef="latest_reply" />
    <sqls>
      <sql name="latest_reply"><![CDATA[SELECT TOP 1 m.AIM_MSG AS full_text FROM AI_CHAT_MSG m WHERE m.AI_ID = @ai_id AND m.AIM_ROLE = 'assistant' AND m.AIM_SKIP_APPEND = 0 ORDER BY m.AIM_ID DESC]]></sql>
    </sqls>
    <apis>
      <api name="notices" url="@EWA.HOST_BASE/notices.jsp" method="GET" description="停水停电通知" />
      <api name="slots" url="@EWA.HOST_BASE/slots.jsp" method="POST" description="某个工种的空闲时段">
        <body><![CDATA[{"trade": "@trade"}]]></body>
      </api>
      <api name="openTicket" url="@EWA.HOST_BASE/tickets.jsp" method="POST" description="开一张工单">
        <body><![CDATA[{"slot": "@slot"}]]></body>
      </api>
    </apis>
    <paramChecks>
      <paramCheck name="building" des="楼号" />
      <paramCheck name="room" des="房号" />
    </paramChecks>
    <actions>
      <action name="saveTicket" class="com.example.repairs.SaveTicket" />
    </actions>
    <ui>
      <complete test="@fullText like '%&lt;ticket&gt;%'"><![CDATA[<p>师傅会按时上门。</p>]]></complete>
    </ui>
  </mode>

  <mode name="fees" description="物业费">
    <step name="explain" stream="true">
      <prompts>
        <prompt name="duty" role="system"><![CDATA[你解答物业费的问题，并把应缴金额写在 <due></due> 里。]]></prompt>
      </prompts>
    </step>
    <ui>
      <complete test="@fullText like '%&lt;due&gt;%'"><![CDATA[<p>可以在前台缴费。</p>]]></complete>
    </ui>
  </mode>
</modes>
