function s(t){return t.toLocaleString("en")}function l(t,n){return`${s(t)} ${n}${t===1?"":"s"}`}function o(t,n){let i=new Set(t.split(`
`)),r=n.split(`
`).filter(e=>e.trim().length>1);return r.filter(e=>i.has(e)).length*2>=r.length}export{s as a,l as b,o as c};
