<?xml version="1.0" encoding="UTF-8"?>
<!-- Two prompts over the same rows, small enough to compare on the test model. -->
<modes>
  <mode name="bare" temperature="0">
    <step name="answer">
      <prompts>
        <prompt name="facts" role="system" sqlRef="facts"/>
      </prompts>
    </step>
  </mode>
  <mode name="instructed" temperature="0">
    <step name="answer">
      <prompts>
        <prompt name="facts" role="system" sqlRef="facts"
                prefix="You work at a museum. Answer in one short sentence, using only these facts.&#10;"/>
      </prompts>
    </step>
  </mode>
  <common>
    <sqls>
      <sql name="facts">SELECT FACT FROM FACTS WHERE TOPIC = @topic</sql>
    </sqls>
  </common>
</modes>
