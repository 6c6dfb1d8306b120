// Print the pairs that OmegaT's own readers find in a glossary, for a French-Arabic project.

import java.io.File;
import java.io.PrintStream;
import org.omegat.core.Core;
import org.omegat.core.data.NotLoadedProject;
import org.omegat.core.data.ProjectProperties;
import org.omegat.gui.glossary.GlossaryEntry;
import org.omegat.gui.glossary.GlossaryReaderTBX;
import org.omegat.gui.glossary.GlossaryReaderTSV;

public class Glossaries {
    public static void main(String[] paths) throws Exception {
        ProjectProperties project = new ProjectProperties() {};
        project.setSourceLanguage("fr-FR");
        project.setTargetLanguage("ar");
        Core.setProject(new NotLoadedProject() {
            @Override
            public ProjectProperties getProjectProperties() {
                return project;
            }
        });
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        for (String path : paths) {
            File file = new File(path);
            for (GlossaryEntry entry : path.endsWith(".tbx") ? GlossaryReaderTBX.read(file, false) : GlossaryReaderTSV.read(file, false)) {
                out.println(String.join("\t", file.getName(), entry.getSrcText(), entry.getLocText(), entry.getCommentText().replace("\n", " ")));
            }
        }
    }
}
