<mode name="NAME" description="生成清单并保存" temperature="0.3">
	<step name="write">
		<prompts>
			<prompt name="role" role="system"><![CDATA[你是计划助手。把用户的要求整理成清单，不要遗漏任何一项。]]></prompt>
			<prompt name="format" role="system"><![CDATA[输出格式，例如：<item><what>预订酒店</what></item> <total>1</total>]]></prompt>
		</prompts>
	</step>
	<step name="export" stream="false" action="save" actionSqlRef="lastReply"/>
	<sqls>
		<sql name="lastReply" description="模型最近一次的回复"><![CDATA[
			select top 1 AIM_MSG as full_text from AI_CHAT_MSG
			where AI_ID = @ai_id and AIM_ROLE = 'assistant' order by AIM_ID desc
		]]></sql>
	</sqls>
	<actions>
		<action name="save" description="保存清单" class="com.example.SaveItems"/>
	</actions>
	<ui>
		<complete><![CDATA[<div class="complete-banner">清单已生成。</div>]]></complete>
	</ui>
</mode>
