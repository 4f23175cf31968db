<mode name="NAME" description="从一段文字里提取字段" temperature="0.1" responseFormat="json_object">
	<step name="extract" stream="false">
		<prompts>
			<prompt name="role" role="system"><![CDATA[你是信息录入员。只输出 JSON，原文没有提到的字段填 null。]]></prompt>
			<prompt name="example" role="system"><![CDATA[示例：{"company": "示例公司", "phone": null}]]></prompt>
		</prompts>
	</step>
</mode>
