import streamlit as st

from audit.workflows.grading import history
from pages.shared import frame, grids, messages, url
from pages.shared.views import import_views

EVERYONE = ""
MOST_REPLACED = 200
COLUMNS = [
    grids.column("number", "#", 70),
    grids.column("when", "When (UTC)", 150),
    grids.column("who", "Who", 100),
    grids.column("what", "What", 140),
    grids.column("query", "Query", 180, grows=True),
    grids.column("chunk_id", "Chunk", 150),
    grids.column("before", "From", 90),
    grids.column("after", "To", 90),
    grids.column("why", "Why", 140, grows=True),
    grids.column("source", "Through", 105),
]

dataset = frame.begin("History")
judgments, imports = st.tabs(["Judgments", "Imports"])

with judgments:
    messages.show_pending()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        people = {EVERYONE: "Everyone"} | {name: name for name in history.people(dataset)}
        who = url.choice("Who", "who", people, resets=["page", "entries"], width=220)
        search = url.text(
            "Search",
            "search",
            resets=["page", "entries"],
            placeholder="A query or chunk id, or part of a query or note",
        )
        linked = [int(n) - 1 for n in st.query_params.get("entries", "").split(",") if n.isdecimal() and len(n) < 10]
        total = len(linked) or history.count(dataset, who, search)
        offset = grids.page_offset(total)
        if linked and st.button("Show all entries"):
            del st.query_params["entries"]
            st.rerun()
    if linked:
        changes = history.entries(dataset, linked[offset : offset + grids.PAGE_ROWS])
    else:
        changes = history.changes(dataset, who, search, offset, grids.PAGE_ROWS)
    rows = [
        vars(change)
        | {
            "row_id": str(change.number),
            "number": change.number + 1,
            "when": f"{change.when:%Y-%m-%d %H:%M:%S}",
            "what": change.what + (" (undone)" if change.reverted else ""),
            "query": f"{change.query_id}: {change.query}" if change.query else change.query_id,
        }
        for change in changes
    ]
    if not rows:
        messages.show(
            "Nothing matches."
            if who or search or linked
            else "Nobody has judged anything yet. Start on the Grade page."
        )
    else:
        reverts = st.session_state.get("reverts", 0)  # a new key clears the ticks
        actions = st.container()
        ticked = grids.ticked_rows(rows, COLUMNS, f"log {dataset.name} {reverts}")
        person = frame.person()
        if ticked and person is None:
            with actions:
                frame.ask_name()
        with actions, st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                f"Entries: {total:,}, newest first. Tick some to revert them; that adds entries and erases none."
            )
            why = st.text_input(
                "Why", key=f"why {reverts}", placeholder="Why? (optional)", label_visibility="collapsed", width=320
            )
            label = f"Revert {len(ticked):,} selected" if ticked else "Revert selected"
            if st.button(label, type="primary", disabled=not (ticked and person), key="revert") and person:
                done = history.revert(dataset, person, [int(number) for number in ticked], why)
                messages.show_after_rerun(f"Reverted {done:,} of the {len(ticked):,} selected.")
                st.session_state["reverts"] = reverts + 1
                st.rerun()

with imports:
    past = {str(each.id): each for each in history.imports(dataset)}
    if past:
        names = {
            key: f"{p.when:%Y-%m-%d %H:%M} UTC: {', '.join(f['name'] for f in p.summary.files)}"
            for key, p in past.items()
        }
        chosen = past[url.choice("Import", "import", names)]
        import_views.summary(chosen.summary)
        if replaced := history.replaced_labels(dataset, chosen.id, MOST_REPLACED):
            st.caption(
                "Original labels that it replaced"
                + (f" (the first {MOST_REPLACED})" if len(replaced) == MOST_REPLACED else "")
            )
            grids.plain_table(replaced, ["Query", "Chunk", "From", "To"])
    else:
        messages.show("Nothing has been imported into this dataset.")
