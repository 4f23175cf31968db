import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jsoup.Jsoup;

/** Reads pairs of a question and a reply, parted by U+0001, and prints a line of JSON for each. */
public final class Oracle {
    public static void main(String[] args) throws Exception {
        String[] parts = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\1", -1);
        PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        for (int i = 0; i + 1 < parts.length; i += 2) {
            out.println(json(answer(parts[i], parts[i + 1])));
        }
        out.flush();
    }

    /** A question is a generated class, or else a selector. */
    private static Object answer(String question, String reply) throws Exception {
        if (question.endsWith("Extractor")) {
            return Class.forName(question).getMethod("extract", String.class).invoke(null, reply);
        }
        return Jsoup.parse(reply).select(question).stream().map(e -> e.text()).collect(Collectors.toList());
    }

    private static String json(Object value) {
        if (value instanceof List) {
            return ((List<?>) value).stream().map(Oracle::json).collect(Collectors.joining(",", "[", "]"));
        }
        if (value instanceof Map) {
            return ((Map<?, ?>) value).entrySet().stream()
                    .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof Double) {
            return java.math.BigDecimal.valueOf((Double) value).stripTrailingZeros().toPlainString();
        }
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return String.valueOf(value);
        }
        return value.toString().chars().mapToObj(c -> String.format("\\u%04x", c)).collect(Collectors.joining("", "\"", "\""));
    }
}
