"""Markup that would run a script, fetch something or pose as a mark if it were shown as it is."""

RUN = "window.ran=1"
HTML = [
    f"<script>{RUN}</script>",
    f'<img src=x onerror="{RUN}">',
    f'<svg onload="{RUN}"><script>{RUN}</script></svg>',
    '<iframe srcdoc="<script>parent.ran=1</script>"></iframe>',
    f'<details open ontoggle="{RUN}">open</details>',
    f'<a href="javascript:{RUN}">link</a> <a href="mine.html">file</a>',
    f'<math><mtext><table><mglyph><style><img src=x onerror="{RUN}"></style></mglyph></table>',
    f'<math href="javascript:{RUN}"><mi>x</mi></math>',
    f'$\\text{{<img src=x onerror="{RUN}">}}$ $\\href{{javascript:{RUN}}}{{x}}$',
    f'$\\text{{&lt;img src=x onerror="{RUN}"&gt;}}$ $\\text{{&#x3c;script&#x3e;{RUN}}}$',
    f'<b title="$x$ onmouseover={RUN} >$y$">title</b>',
    f"[link](javascript:{RUN}) ![picture](fetched.png)",
    '<style>@import "fetched.css"; body {display: none}</style><link rel=stylesheet href=fetched>',
    '<p style="background: url(fetched.png)">a</p><p style="background: \\75rl(fetched)">b</p>',
    '<div class="score badge" id="test" style="position: fixed; inset: 0">10 / 10</div>',
    '<meta http-equiv="refresh" content="0; url=fetched"><base href="fetched/">',
    '<form action="fetched"><input class="score" autofocus onfocus="window.ran=1"></form>',
    "</pre></div></section></textarea><!-- <plaintext>",
]


def display(kind, content):
    return {"output_type": "display_data", "data": {kind: content}, "metadata": {}}


def outputs():
    kinds = ["text/html", "text/markdown", "text/latex", "text/plain", "image/svg+xml"]
    shown = [display(kind, html) for html in HTML for kind in kinds]
    return [
        *shown,
        display("application/javascript", RUN),
        display("image/png", f'x" onerror="{RUN}'),
        {"output_type": "stream", "name": "stdout", "text": HTML[0]},
        {"output_type": "error", "ename": HTML[1], "evalue": HTML[0], "traceback": HTML},
    ]
