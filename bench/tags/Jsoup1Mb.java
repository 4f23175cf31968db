import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** FILE WARM_UP ROUNDS SELECTOR...: prints the median time in milliseconds, then the text of each match. */
public final class Jsoup1Mb {
    public static void main(String[] args) throws Exception {
        String reply = Files.readString(Path.of(args[0]));
        double[] times = new double[Integer.parseInt(args[2])];
        List<String> texts = List.of();
        for (int round = -Integer.parseInt(args[1]); round < times.length; round++) {
            long start = System.nanoTime();
            texts = new ArrayList<>();
            Document document = Jsoup.parse(reply);
            for (int selector = 3; selector < args.length; selector++) {
                for (Element element : document.select(args[selector])) {
                    texts.add(element.text());
                }
            }
            if (round >= 0) {
                times[round] = (System.nanoTime() - start) / 1e6;
            }
        }
        Arrays.sort(times);
        System.out.write((times[times.length / 2] + "\n" + String.join("\n", texts)).getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }
}
