import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import com.sun.tools.javac.tree.JCTree;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * Prints, for each method and constructor of a project, the project's definitions that javac says
 * its body refers to. Its arguments are the project's folder, its class path and the output file.
 */
public final class Oracle {
  private static final Pattern TEST_PATH = Pattern.compile("(^|/)src/(test|it)[^/]*/");

  private final Path root;
  private final Trees trees;
  /** The JSON fields that locate each definition outside a body. */
  private final Map<Element, String> places = new HashMap<>();

  private final List<TreePath> callables = new ArrayList<>();

  private Oracle(Path root, Trees trees) {
    this.root = root;
    this.trees = trees;
  }

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]).toRealPath();
    List<Path> sources;
    try (Stream<Path> all = Files.walk(root)) {
      sources =
          all.filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
              .filter(path -> !TEST_PATH.matcher(root.relativize(path).toString()).find())
              .sorted()
              .toList();
    }
    var compiler = ToolProvider.getSystemJavaCompiler();
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    var files = compiler.getStandardFileManager(diagnostics, null, StandardCharsets.UTF_8);
    var options = List.of("-proc:none", "-nowarn", "-classpath", args[1]);
    var task =
        (JavacTask)
            compiler.getTask(null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(sources));
    var units = task.parse();
    task.analyze();

    // References that javac could not resolve would silently shrink the answers.
    var errors = diagnostics.getDiagnostics().stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).toList();
    if (!errors.isEmpty()) {
      errors.forEach(System.err::println);
      System.err.println(root + " doesn't compile; if it needs a library, add that to pom.xml beside this program");
      System.exit(1);
    }

    var oracle = new Oracle(root, Trees.instance(task));
    for (CompilationUnitTree unit : units) {
      CharSequence text = unit.getSourceFile().getCharContent(true);
      for (Tree type : unit.getTypeDecls()) {
        oracle.declare(new TreePath(new TreePath(unit), type), text);
      }
    }
    Files.write(Path.of(args[2]), oracle.callables.stream().map(oracle::references).toList());
  }

  private void declare(TreePath path, CharSequence text) {
    Tree tree = path.getLeaf();
    Element element = trees.getElement(path);
    if (tree instanceof ClassTree type) {
      String keyword = "(?:class|interface|enum|record)\\s+";
      place(path, type.getSimpleName(), search(path, type.getModifiers(), keyword, type.getSimpleName(), text));
      for (Tree member : type.getMembers()) {
        declare(new TreePath(path, member), text);
      }
      placeAccessors((TypeElement) element);
    } else if (tree instanceof VariableTree field) {
      boolean isConstant = element.getKind() == ElementKind.ENUM_CONSTANT;
      int position = ((JCTree) tree).pos;
      place(path, field.getName(), isConstant ? search(path, field.getModifiers(), "", field.getName(), text) : position);
    } else if (tree instanceof MethodTree method && isWritten(path)) {
      Element named = element.getKind() == ElementKind.CONSTRUCTOR ? element.getEnclosingElement() : element;
      place(path, named.getSimpleName(), ((JCTree) tree).pos);
      if (method.getBody() != null) {
        callables.add(path);
      }
    }
  }

  /** An accessor that a record doesn't write out is defined by its component. */
  private void placeAccessors(TypeElement type) {
    for (var component : type.getRecordComponents()) {
      for (var field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
        if (field.getSimpleName().equals(component.getSimpleName())) {
          places.putIfAbsent(component.getAccessor(), places.get(field));
        }
      }
    }
  }

  /** Finds the name of a class or an enum's constant, whose position javac doesn't keep. */
  private int search(TreePath path, Tree modifiers, String prefix, CharSequence name, CharSequence text) {
    long modifiersEnd = trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), modifiers);
    Matcher match = Pattern.compile(prefix + "(" + Pattern.quote(name.toString()) + ")").matcher(text);
    if (!match.find((int) Math.max(modifiersEnd, ((JCTree) path.getLeaf()).pos))) {
      throw new IllegalStateException("cannot find the name of " + name);
    }
    return match.start(1);
  }

  private void place(TreePath path, CharSequence name, int position) {
    CompilationUnitTree unit = path.getCompilationUnit();
    String file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
    places.put(
        trees.getElement(path),
        "\"path\":\"%s\",\"line\":%d,\"name\":\"%s\""
            .formatted(file.replace("\\", "/").replace("\"", "\\\""), unit.getLineMap().getLineNumber(position), name));
  }

  /** Tells source text from what javac adds, such as super() and the types of lambda parameters. */
  private boolean isWritten(TreePath path) {
    return trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf()) != Diagnostic.NOPOS;
  }

  private String references(TreePath callable) {
    Set<String> uses = new LinkedHashSet<>();
    new TreePathScanner<Void, Void>() {
      @Override
      public Void visitIdentifier(IdentifierTree tree, Void unused) {
        return use();
      }

      @Override
      public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
        super.visitMemberSelect(tree, unused);
        return use();
      }

      @Override
      public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
        super.visitMemberReference(tree, unused);
        return use();
      }

      private Void use() {
        Element element = trees.getElement(getCurrentPath());
        if (element != null && element.getKind() == ElementKind.CONSTRUCTOR) {
          element = element.getEnclosingElement();
        }
        if (places.containsKey(element) && isWritten(getCurrentPath())) {
          uses.add("{" + places.get(element) + "}");
        }
        return null;
      }
    }.scan(new TreePath(callable, ((MethodTree) callable.getLeaf()).getBody()), null);
    return "{" + places.get(trees.getElement(callable)) + ",\"uses\":[" + String.join(",", uses) + "]}";
  }
}
