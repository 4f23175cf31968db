<modes>
  <mode name="desk" description="Front desk">
    <step name="reply">
      <prompts>
        <prompt name="role" role="system">Be brief.</prompt>
        <prompt name="tools" role="user" apisCheck="true">Answer only with JSON. Tools: sky(city)</prompt>
        <prompt name="asked" role="user" sqlRef="asked" dataType="json" prefix="Asked: "/>
      </prompts>
    </step>
    <apis><api name="sky" url="https://weather.example/sky" parameters="city=@city"/></apis>
    <sqls><sql name="asked">insert into ASKED values (@prompt); select WHAT from ASKED</sql></sqls>
  </mode>
</modes>
